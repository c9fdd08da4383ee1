"""What every route uses: its declaration, the call that it is given, forms and event streams."""
