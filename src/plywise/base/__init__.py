"""What all games share: entry, abilities, notation, session, record and judge."""
