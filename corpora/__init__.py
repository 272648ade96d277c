"""Text and labels: sentences, tag schemes, file formats and the catalogue."""
