hipwright_test(lex lex)
