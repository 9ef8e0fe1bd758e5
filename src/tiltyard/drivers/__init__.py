"""Other people's benchmarks, one each. They use the public API only."""
