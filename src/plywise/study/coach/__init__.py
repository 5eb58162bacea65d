"""The coach: a player's own games, their stored reviews, insights, practice and the explorer."""
