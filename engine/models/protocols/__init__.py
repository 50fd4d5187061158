"""The wire protocols. Each builds a request body and reads the reply; `seam` says how."""
