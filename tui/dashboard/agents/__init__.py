"""Agents, their approvals, and the gate."""
