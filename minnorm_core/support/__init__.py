"""What every layer uses: the two exceptions, checks on input, validated records and BLAS threads."""
