"""Text made ready to be shown: as trees of nodes, never as markup."""
