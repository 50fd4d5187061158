"""The Packs view: rankings, the grid of prompts, and the answers behind them."""
