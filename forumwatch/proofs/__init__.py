"""Keys, proofs, dice streams, the hash chain, and the marker and export formats."""
