package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"
)

const (
	maxGraphQLDepth  = 32
	maxGraphQLTokens = 100_000
)

// isGraphQLRoute reports whether route ends in the usual name of a GraphQL endpoint.
func isGraphQLRoute(route string) bool {
	name := strings.ToLower(segment{text: path.Base(route)}.stem())
	return name == "graphql" || name == "gql"
}

// operationOf returns the most far-reaching kind of operation in a GraphQL
// document, or "" if it is not one that can be read.
func operationOf(document string) ast.Operation {
	source := &ast.Source{Input: document}
	if !strings.Contains(document, "{") || !isShallow(source) {
		return ""
	}
	parsed, err := parser.ParseQueryWithTokenLimit(source, maxGraphQLTokens)
	if err != nil {
		return ""
	}
	for _, kind := range []ast.Operation{ast.Mutation, ast.Subscription, ast.Query} {
		if slices.ContainsFunc(parsed.Operations, func(op *ast.OperationDefinition) bool { return op.Operation == kind }) {
			return kind
		}
	}
	return ""
}

// isShallow keeps a deep document from the parser, which recurses.
func isShallow(source *ast.Source) bool {
	tokens, depth := lexer.New(source), 0
	for depth <= maxGraphQLDepth {
		token, err := tokens.ReadToken()
		switch {
		case err != nil || token.Kind == lexer.EOF:
			return err == nil
		case token.Kind == lexer.BraceL || token.Kind == lexer.BracketL:
			depth++
		case token.Kind == lexer.BraceR || token.Kind == lexer.BracketR:
			depth--
		}
	}
	return false
}

// mayHideMutation reports whether text that does not parse could still be a
// mutation to a more lenient server. A search for "mutation testing" could not.
func mayHideMutation(text string) bool {
	_, after, found := strings.Cut(text, "mutation")
	return found && strings.Contains(after, "{")
}
