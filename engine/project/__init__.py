"""What a project defines, and whether it is sound."""
