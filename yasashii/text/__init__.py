"""Japanese text: normal forms, sentences, words and bunsetsu."""
