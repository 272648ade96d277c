"""The stage that reads dates, and gives each mention the year that the narrative is in."""
