package yamltree

import (
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

func parseYAML(source string) (root *Node, err error) {
	defer func() {
		if recover() != nil { // the parser has been seen to panic on odd input
			root, err = nil, syntaxError(1, "the file cannot be read as YAML").Fix("check it with a YAML linter")
		}
	}()
	tokens, err := scan(source)
	if err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		if mended := mend(source); mended != source {
			return parseYAML(mended)
		}
		return nil, explain(err, source)
	}
	b := builder{anchors: map[string]anchor{}, source: source}
	root = &Node{Line: 1}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if root.Kind != Null {
			return nil, syntaxError(doc.Body.GetToken().Position.Line, "a second document starts here").
				Fix("keep one document in the file")
		}
		if root, err = b.node(doc.Body, 0); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// mend drops two things that YAML allows and the parser refuses: the tabs of a
// blank line, and the + of a |+ or >+ that no text follows, which generators
// write for an empty string.
func mend(source string) string {
	lines := strings.Split(source, "\n")
	below := 0 // the indentation of the next line with text
	for i, line := range slices.Backward(lines) {
		header := strings.TrimRight(line, "+123456789")
		isBlock := strings.HasSuffix(header, ": |") || strings.HasSuffix(header, ": >")
		if isBlock && strings.Contains(line[len(header):], "+") && below <= len(line)-len(strings.TrimLeft(line, " -")) {
			lines[i] = header
		}
		if strings.Trim(line, " \t") == "" {
			lines[i] = ""
		} else {
			below = len(line) - len(strings.TrimLeft(line, " "))
		}
	}
	return strings.Join(lines, "\n")
}

// explain turns the parser's error into one that names a line and a likely cause.
func explain(err error, source string) error {
	e, ok := errors.AsType[yaml.Error](err)
	if !ok || e.GetToken() == nil {
		return syntaxError(1, "%v", err)
	}
	return lineError(source, e.GetToken().Position.Line, e.GetMessage())
}

func lineError(source string, line int, message string) error {
	failure := syntaxError(line, "%s", message)
	if lines := strings.SplitN(source, "\n", line+1); 0 < line && line <= len(lines) {
		switch text := lines[line-1]; {
		case strings.HasPrefix(text, "```"):
			return failure.Fix("remove the Markdown fence around the text")
		case strings.Contains(text, "\u00a0"):
			return failure.Fix("replace the no-break space on that line with a plain one")
		case strings.Contains(text, "{{"):
			return failure.Fix(`put quotes around a value that holds a placeholder: "{{name}}"`)
		case strings.HasPrefix(strings.TrimLeft(text, " "), "\t"):
			return failure.Fix("indent with spaces, not tabs")
		case strings.Count(text, ": ") > 1 || strings.ContainsAny(text, "[{"):
			return failure.Fix("put quotes around a value that holds a colon, a comma or brackets")
		}
	}
	return failure
}
