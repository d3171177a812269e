"""All that knows of earlier model formats: the steps that upgrade them, and what those cannot convert."""
