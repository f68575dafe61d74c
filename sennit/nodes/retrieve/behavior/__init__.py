"""The behavior branch: feedback, notes and weak spots."""
