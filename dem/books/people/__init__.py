"""Who is who, within a book and across books."""
