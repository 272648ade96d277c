"""The biographies of a dictionary: whom each is about, and what it says of him."""
