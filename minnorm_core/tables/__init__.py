"""Users' data: from a file to cells, to columns, to a table, and to points of a domain."""
