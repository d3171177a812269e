"""From raw text to tokens and vectors."""
