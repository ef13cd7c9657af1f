"""Users' files as tables under our column names, with an account of every row."""
