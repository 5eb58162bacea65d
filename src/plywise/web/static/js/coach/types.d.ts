interface CoachOverview {
  games: { game: string; games: number; own: number; suggested: CoachOverview["suggested"] }[];
  names: string[];
  suggested: { name: string; games: number }[];
  waiting: number;
  paused: boolean;
  fault: string | null;
}

interface StoredGame {
  id: number;
  game: string;
  players: string[];
  /** The user's. */
  side: number | null;
  date: string | null;
  result: string;
  event: string;
  opening: { eco: string; name: string } | null;
  reviewed: boolean;
  waiting: boolean;
  problem: string | null;
  figures: Record<string, number>;
}

interface Attempt {
  correct: boolean;
  move: string;
  label: string;
  verdict: string | null;
  comment: string;
  fault: string;
  refutation: { move: string; label: string; position: string }[];
}
