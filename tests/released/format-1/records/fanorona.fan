Game: fanorona
Format: 1
White: Ann
Black: Ben
Result: *

1. e2-e3A
1... f4-e5W
2. e3-e4A-f4W
2... d5-d4A-e3A-d2A-e2W
3. f4-e3W-e4W
3... g4-f4A
