package clients

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const tomlServers = "mcp_servers"

// tomlFormat is Codex's config.toml.
type tomlFormat struct{}

// tomlEntry returns itda's table as it is, with any keys its user added, or nil.
func tomlEntry(source []byte) (map[string]any, error) {
	var file map[string]any
	if err := toml.Unmarshal(source, &file); err != nil {
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := at.Position()
			return nil, fmt.Errorf("it is not valid TOML at line %d, column %d", line, column)
		}
		return nil, errors.New("it is not valid TOML: a key or a table is defined twice")
	}
	servers, ok := file[tomlServers].(map[string]any)
	if !ok && file[tomlServers] != nil {
		return nil, errors.New(tomlServers + " is not a table")
	}
	table, ok := servers[serverName].(map[string]any)
	if !ok && servers[serverName] != nil {
		return nil, errOddEntry
	}
	return table, nil
}

func (tomlFormat) find(source []byte) (*entry, error) {
	table, err := tomlEntry(source)
	if table == nil {
		return nil, err
	}
	var e entry
	if data, err := toml.Marshal(table); err != nil || toml.Unmarshal(data, &e) != nil {
		return nil, errOddEntry
	}
	return &e, nil
}

// set writes itda's tables anew at the end of the file.
func (tomlFormat) set(source []byte, e entry, eol string) ([]byte, error) {
	table, err := tomlEntry(source)
	if err != nil {
		return nil, err
	}
	tables, err := toml.Marshal(map[string]any{tomlServers: map[string]any{serverName: merge(table, e)}})
	if err != nil {
		return nil, err
	}
	tables = bytes.TrimPrefix(tables, []byte("["+tomlServers+"]\n"))
	content := endLine(withoutEntry(source), eol)
	if len(content) > 0 && !bytes.HasSuffix(content, []byte(eol+eol)) {
		content = slices.Concat(content, []byte(eol))
	}
	content = slices.Concat(content, bytes.ReplaceAll(tables, []byte("\n"), []byte(eol)))
	if _, err := tomlEntry(content); err != nil {
		return nil, errors.New(tomlServers + " is an inline table, which nothing may add to")
	}
	return content, nil
}

func merge(table map[string]any, e entry) map[string]any {
	if table == nil {
		table = map[string]any{}
	}
	if e.Command != "" {
		table["command"] = e.Command
	}
	if e.Args != nil {
		table["args"] = e.Args
	}
	if len(e.Inherited) > 0 {
		inherited, _ := table["env_vars"].([]any)
		table["env_vars"] = append(inherited, e.Inherited...)
	}
	if e.Timeout != nil {
		table["tool_timeout_sec"] = e.Timeout
	}
	for name, value := range e.Env {
		if table["env"] == nil {
			table["env"] = map[string]any{}
		}
		table["env"].(map[string]any)[name] = value // find has seen that it is a table
	}
	return table
}

// withoutEntry returns source without the lines that define itda's entry. Its
// comments stay.
func withoutEntry(source []byte) []byte {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset(source)
	var kept []byte
	var table []string
	from, keep := 0, true
	for parser.NextExpression() {
		node := parser.Expression()
		start, path := node.Raw.Offset, []string(nil)
		if node.Kind != unstable.Comment {
			for keys := node.Key(); keys.Next(); {
				start, path = keys.Node().Raw.Offset, append(path, string(keys.Node().Data))
			}
			if node.Kind == unstable.KeyValue {
				path = slices.Concat(table, path)
			} else {
				table = path
			}
		}
		line := bytes.LastIndexByte(source[:start], '\n') + 1
		if keep {
			kept = append(kept, source[from:line]...)
		}
		from, keep = line, len(path) < 2 || path[0] != tomlServers || path[1] != serverName
		if remark := node.Next(); !keep && remark != nil {
			from, keep = int(remark.Raw.Offset), true
		}
	}
	if keep {
		kept = append(kept, source[from:]...)
	}
	return kept
}
