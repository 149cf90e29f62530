package spec

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
)

// ArgsFor is the reverse of [Spec.Render]: it returns the arguments with which op
// would go to u, and whether there are any. Give them to [Operation.Bind].
func (s *Spec) ArgsFor(op *Operation, u *url.URL) (args jsontree.Object, fits bool) {
	base, err := address.Parse(s.BaseOf(op))
	if err != nil || !address.SameOrigin(base, u) {
		return nil, false
	}
	path, isBelow := strings.CutPrefix(u.EscapedPath(), strings.TrimSuffix(base.EscapedPath(), "/"))
	sent, fits := pathValues(op, path)
	query, err := url.ParseQuery(u.RawQuery)
	if !isBelow || !fits || err != nil {
		return nil, false
	}
	for _, in := range op.Query {
		sent[in.Name] = query[in.WireName()]
		query.Del(in.WireName())
	}
	for _, in := range slices.Concat(op.Params, op.Query) {
		values := sent[in.Name]
		switch {
		case in.Const != nil:
			fits = fits && slices.Equal(values, []string{jsontree.Text(in.Const)})
		case len(values) == 1 && values[0] != "":
			args = append(args, jsontree.Member{Key: in.Name, Value: jsontree.String(values[0])})
		case len(values) > 1:
			list, _ := jsontree.From(values) // strings always marshal
			args = append(args, jsontree.Member{Key: in.Name, Value: list})
		}
	}
	return args, fits && len(query) == 0
}

// pathValues returns what an escaped path has in place of each input of op's.
func pathValues(op *Operation, path string) (values url.Values, fits bool) {
	pattern := "^"
	var names []string
	for piece, isName := range pathPieces(op.Path) {
		_, in := op.Input(piece)
		switch {
		case !isName:
			pattern += regexp.QuoteMeta(escapeLiteral(piece))
		case in != nil && in.Slashes:
			pattern, names = pattern+"(.+)", append(names, piece)
		default:
			pattern, names = pattern+"([^/;]+)", append(names, piece)
		}
	}
	compiled, err := regexp.Compile(pattern + "$")
	if err != nil {
		return nil, false
	}
	match := compiled.FindStringSubmatch(path)
	if match == nil {
		return nil, false
	}
	values = url.Values{}
	for i, name := range names {
		value, _ := url.PathUnescape(match[i+1]) // it is a part of a parsed address
		values.Set(name, value)
	}
	return values, true
}
