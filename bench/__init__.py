"""Benchmarks. Run one from the top of the checkout: python -m bench.NAME --help"""
