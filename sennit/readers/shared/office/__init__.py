"""What documents, slides, sheets and books are made of: zip files, XML, equations, numbering."""
