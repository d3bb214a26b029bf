"""The slide decks."""
