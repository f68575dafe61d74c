"""Tables in any format: their cells, their header rows, and rows that read on their own."""
