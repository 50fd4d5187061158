"""`tauglich.yaml` and `.env`."""
