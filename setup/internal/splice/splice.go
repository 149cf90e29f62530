// Package splice edits a definition's text in place, so that what it does not
// touch stays byte for byte: comments, anchors, spacing and line ends.
package splice

import (
	"bytes"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/yamltree"
)

const bom = "\ufeff"

// A file is a definition's text and where its parts are.
type file struct {
	lines []string // with their ends
	root  *yamltree.Node
	bom   bool
}

func open(source []byte) (*file, error) {
	root, err := yamltree.Parse(source)
	return &file{slices.Collect(strings.Lines(string(text.FromFile(source)))), root, bytes.HasPrefix(source, []byte(bom))}, err
}

func (f *file) bytes() []byte {
	if f.bom {
		return []byte(bom + strings.Join(f.lines, ""))
	}
	return []byte(strings.Join(f.lines, ""))
}

// An entry is one item of a top-level list or mapping, on lines[from:to].
type entry struct {
	name     string
	from, to int
}

// section returns the entries under a top-level key. ok is false if they are not
// written one below the other.
func (f *file) section(key string) (entries []entry, ok bool) {
	at := slices.IndexFunc(f.root.Keys, func(k *yamltree.Node) bool { return strings.EqualFold(k.Text, key) })
	if at < 0 {
		return nil, true
	}
	node, end := f.root.Items[at], len(f.lines)
	if at+1 < len(f.root.Keys) {
		end = f.root.Keys[at+1].Line - 1
	}
	for i, item := range slices.Backward(node.Items) {
		e := entry{from: item.Line - 1, to: end}
		if node.Kind == yamltree.Map {
			e.name, e.from = node.Keys[i].Text, node.Keys[i].Line-1
		} else if name := item.Get("name"); name != nil {
			e.name = strings.TrimSpace(name.Text)
			for e.from > 0 && !strings.HasPrefix(strings.TrimSpace(f.lines[e.from]), "-") {
				e.from--
			}
		}
		if e.from < f.root.Keys[at].Line || e.from >= e.to {
			return nil, false
		}
		for e.to > e.from+1 && isFiller(f.lines[e.to-1], indentOf(f.lines[e.from])) { // it belongs to what follows
			e.to--
		}
		entries, end = append(entries, e), e.from
	}
	slices.Reverse(entries)
	return entries, len(entries) > 0
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isFiller(line string, indent int) bool {
	content := strings.TrimSpace(line)
	return content == "" || content == "..." || content[0] == '#' && indentOf(line) <= indent
}

// put replaces lines[from:to] with block, indented and with the file's line ends.
func (f *file) put(from, to int, block string, indent int) {
	end := "\n"
	if strings.HasSuffix(f.lines[0], "\r\n") {
		end = "\r\n"
	}
	if from > 0 && !strings.HasSuffix(f.lines[from-1], "\n") {
		f.lines[from-1] += end
	}
	var lines []string
	for line := range strings.Lines(block) {
		if line = strings.TrimSuffix(line, "\n"); line != "" {
			line = strings.Repeat(" ", indent) + line
		}
		lines = append(lines, line+end)
	}
	f.lines = slices.Replace(f.lines, from, to, lines...)
}

// blocks returns the names of the entries of one section of s, and each as YAML.
func blocks(s *spec.Spec, key string) (names []string, yaml map[string]string) {
	yaml = map[string]string{}
	add := func(name string, alone spec.Spec) {
		_, block, _ := strings.Cut(string(alone.YAML()), key+":\n")
		names, yaml[name] = append(names, name), strings.ReplaceAll("\n"+block, "\n  ", "\n")[1:]
	}
	switch key {
	case "auth":
		for i, a := range s.Auth {
			add(a.Name, spec.Spec{Auth: s.Auth[i : i+1]})
		}
	case "models":
		for i, model := range s.Models {
			add(model.Name, spec.Spec{Models: s.Models[i : i+1]})
		}
	default:
		for i, op := range s.Operations {
			add(op.Name, spec.Spec{Operations: s.Operations[i : i+1]})
		}
	}
	return names, yaml
}

// Update returns source with its operations, models and auth entries made those
// of want. It rewrites only the entries that differ, and adds new ones last. A
// file that is not laid out in lines, such as JSON, is written anew.
func Update(source []byte, want *spec.Spec) ([]byte, error) {
	for _, key := range []string{"operations", "models", "auth"} {
		have, err := spec.Parse(source)
		if have == nil {
			return nil, anchored(err)
		}
		f, _ := open(source) // it has just parsed
		if !f.update(key, have, want) {
			return want.YAML(), nil
		}
		source = f.bytes()
	}
	got, err := spec.Parse(source)
	if got == nil || len(got.Operations) != len(want.Operations) {
		return nil, anchored(err)
	}
	return source, nil
}

func anchored(cause error) error {
	return types.Errorf(types.Conflict, "the definition cannot be edited in place: %w", cause).
		Fix("move the YAML anchors that actions share under a top-level x- key, and try again")
}

func (f *file) update(key string, have, want *spec.Spec) bool {
	_, old := blocks(have, key)
	names, fresh := blocks(want, key)
	var added strings.Builder
	changed := len(old) != len(fresh)
	for _, name := range names {
		if changed = changed || old[name] != fresh[name]; old[name] == "" {
			added.WriteString(fresh[name])
		}
	}
	entries, ok := f.section(key)
	switch {
	case !changed:
		return true
	case !ok || strings.HasPrefix(strings.TrimSpace(f.lines[f.root.Line-1]), "{"):
		return false
	case entries == nil:
		f.put(len(f.lines), len(f.lines), key+":", 0)
		f.put(len(f.lines), len(f.lines), added.String(), 2)
		return true
	}
	indent, end := indentOf(f.lines[entries[0].from]), entries[len(entries)-1].to
	f.put(end, end, added.String(), indent)
	for _, e := range slices.Backward(entries) {
		// A model that no action names does no harm, and others may be built on it.
		if key == "models" && fresh[e.name] == "" && strings.Contains(f.lines[e.from], "&") {
			continue
		}
		if old[e.name] != fresh[e.name] {
			f.put(e.from, e.to, fresh[e.name], indent)
		}
	}
	return true
}

// Operations returns each operation's own lines, comments included, without their
// indentation and line ends.
func Operations(source []byte) map[string]string {
	texts := map[string]string{}
	if f, err := open(source); err == nil {
		entries, _ := f.section("operations")
		for _, e := range entries {
			texts[e.name] = strings.Join(strings.Fields(strings.Join(f.lines[e.from:e.to], " ")), " ")
		}
	}
	return texts
}

// SetBaseURL returns source with another site.base_url.
func SetBaseURL(source []byte, baseURL string) ([]byte, error) {
	s, err := spec.Parse(source)
	if err != nil {
		return nil, err
	}
	s.Site.BaseURL = baseURL
	f, _ := open(source) // it has just parsed
	if site := f.root.Get("site"); site != nil && site.Get("base_url") != nil {
		at := site.Get("base_url").Line - 1
		if line := f.lines[at]; strings.HasPrefix(strings.TrimSpace(line), "base_url:") {
			f.put(at, at+1, "base_url: "+string(jsontree.Encode(jsontree.String(baseURL))), indentOf(line))
		}
	}
	return f.orAnew(s), nil
}

// SetLanguage returns source with lang as its Accept-Language, if that is not "".
func SetLanguage(source []byte, lang string) []byte {
	s, err := spec.Parse(source)
	if err != nil || lang == "" {
		return source
	}
	s.Defaults.Headers = append(s.Defaults.Headers, spec.Pair{Name: "Accept-Language", Value: lang})
	return withDefaults(source, s)
}

// SetUserAgent returns source with agent as its defaults.user_agent, unless it has one.
func SetUserAgent(source []byte, agent string) []byte {
	s, err := spec.Parse(source)
	if err != nil || agent == "" || s.Defaults.UserAgent != "" {
		return source
	}
	s.Defaults.UserAgent = agent
	return withDefaults(source, s)
}

// withDefaults returns source, which parses, with the defaults of want.
func withDefaults(source []byte, want *spec.Spec) []byte {
	f, _ := open(source)
	block := string((&spec.Spec{Defaults: want.Defaults}).YAML())
	if entries, _ := f.section("defaults"); entries != nil {
		_, block, _ = strings.Cut(block, "defaults:\n")
		f.put(entries[0].from, entries[len(entries)-1].to, block, 0)
	} else {
		f.put(len(f.lines), len(f.lines), "\n"+block, 0)
	}
	return f.orAnew(want)
}

// orAnew returns the edited text if it reads as want, and else want written anew.
func (f *file) orAnew(want *spec.Spec) []byte {
	if got, err := spec.Parse(f.bytes()); err == nil && bytes.Equal(got.YAML(), want.YAML()) {
		return f.bytes()
	}
	return want.YAML()
}
