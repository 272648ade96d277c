"""All that is particular to Arabic: spelling, clitics, the words of names, and word classes."""
