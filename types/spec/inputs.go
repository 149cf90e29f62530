package spec

import (
	"cmp"
	"iter"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// NoKey is the wire name of a query's first input if that is sent bare, as the
// page's name is in /wiki.cgi?Front_Page.
const NoKey = "?"

// A Place is where an input is declared, spelled as its path in an operation.
type Place string

// The places.
const (
	InPath      Place = "params"
	InQuery     Place = "query"
	InHeader    Place = "header_params"
	InJSON      Place = "body.json"
	InForm      Place = "body.form"
	InMultipart Place = "body.multipart.fields"
)

// Section returns p's first key: params, query, header_params or body.
func (p Place) Section() string {
	section, _, _ := strings.Cut(string(p), ".")
	return section
}

// Inputs yields every declared input of op, in order.
func (op *Operation) Inputs() iter.Seq2[Place, *Input] {
	return func(yield func(Place, *Input) bool) {
		each := func(place Place, inputs []Input) bool {
			for i := range inputs {
				if !yield(place, &inputs[i]) {
					return false
				}
			}
			return true
		}
		body := op.Body
		_ = each(InPath, op.Params) && each(InQuery, op.Query) && each(InHeader, op.HeaderParams) &&
			body != nil && each(InJSON, body.JSON) && each(InForm, body.Form) &&
			body.Multipart != nil && each(InMultipart, body.Multipart.Fields)
	}
}

// Input returns the input that name refers to within a definition: the one so
// called, or else the one that the site knows by it. It returns nil if none does.
func (op *Operation) Input(name string) (Place, *Input) {
	var place Place
	var found *Input
	for p, in := range op.Inputs() {
		if in.Name == name {
			return p, in
		}
		if found == nil && in.Wire == name && name != "" {
			place, found = p, in
		}
	}
	return place, found
}

// HasPages reports whether op's list may go on: as its pagination says, or by its page's own link.
func (op *Operation) HasPages() bool {
	return op.Pagination != nil || op.webItems() != "" && op.Method == http.MethodGet
}

// Searches reports whether op is a read that posts a form to the web page which list
// gets, and takes the same records from it.
func (op *Operation) Searches(list *Operation) bool {
	postsThere := op.Method == http.MethodPost && list.Method == http.MethodGet && op.Path == list.Path && op.Body != nil
	if !postsThere || op.Effect != types.Read || list.webItems() == "" || op.webItems() != list.webItems() {
		return false
	}
	return !slices.ContainsFunc(list.Query, func(theirs Input) bool {
		_, ours := op.Input(theirs.WireName())
		return theirs.Const != nil && (ours == nil || jsontree.Text(ours.Preset()) != jsontree.Text(theirs.Const))
	})
}

// webItems returns the selector of op's records, if it lists those of a web page.
func (op *Operation) webItems() string {
	if op.Response == nil || op.Response.HTML == nil {
		return ""
	}
	return op.Response.HTML.Items
}

// PageInput returns the input that takes op's page marker, or nil.
func (op *Operation) PageInput() *Input {
	if op.Pagination == nil {
		return nil
	}
	send := op.Pagination.Send
	_, in := op.Input(cmp.Or(send.Query, send.Params, send.Body))
	return in
}

// CallerInputs returns the inputs that a caller may give, with Type set and
// Required true only for those that it must give. Constants, values from
// preflight and cursors are not among them; a file's path is.
func (op *Operation) CallerInputs() []Input {
	var inputs []Input
	page := op.PageInput()
	for place, declared := range op.Inputs() {
		if declared.Const != nil || declared.FromStep() || declared == page && op.Pagination.Style == StyleCursor {
			continue
		}
		in := *declared
		in.Type = cmp.Or(in.Type, String)
		if in.TakesNames() { // what is no id is looked up later
			in.Type, in.Pattern = String, ""
		}
		in.Required = (in.Required || place == InPath && !op.isMember(in.Name)) && in.Default == nil && !op.CanFill(place, declared)
		inputs = append(inputs, in)
	}
	if file := op.File(); file != nil {
		inputs = append(inputs, Input{
			Name:     file.From,
			Type:     String,
			Required: !file.Optional,
			Desc:     "the path of a file on this computer",
		})
	}
	return inputs
}

// isMember reports whether the input so named is a member of a JSON object in the
// query, which can do without it.
func (op *Operation) isMember(name string) bool {
	for _, in := range op.Query {
		members, _ := in.Const.(jsontree.Object)
		for _, m := range members {
			if s, _ := m.Value.(jsontree.String); string(s) == "{{"+name+"}}" {
				return !slices.Contains(PathPlaceholders(op.Path), name)
			}
		}
	}
	return false
}

// RequiredInputs returns the names of the inputs that a caller must give.
func (op *Operation) RequiredInputs() []string {
	var names []string
	for _, in := range op.CallerInputs() {
		if in.Required {
			names = append(names, in.Name)
		}
	}
	return names
}

// WireName returns the name that the site knows in by.
func (in *Input) WireName() string { return cmp.Or(in.Wire, in.Name) }

// Preset returns in's constant, or else its default, or nil.
func (in *Input) Preset() jsontree.Value {
	if in.Const != nil {
		return in.Const
	}
	return in.Default
}

// FromStep reports whether a preflight step fills in.
func (in *Input) FromStep() bool { return UsesStep(jsontree.Text(in.Preset())) }

// reservedNames are the arguments of a call itself.
var reservedNames = strings.Fields("account approval next out json fields args help")

// OptionPrefix starts the name that always means an option of the call, also
// where the action has an input called like the option. No input's name has it.
const OptionPrefix = "itda_"

func isReserved(name string) bool {
	return slices.Contains(reservedNames, name) || strings.HasPrefix(name, OptionPrefix)
}

// IsInputName reports whether name can be an input's name as it is.
func IsInputName(name string) bool {
	return name != "" && len(name) <= 64 && !strings.ContainsFunc(name, outsideName) && !isReserved(name)
}

func outsideName(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-", r)
}

// InputName derives a valid name that is not taken from the one a site uses:
// filter[state] gives filter_state, and the reserved next gives next_param.
func InputName(wire string, taken func(string) bool) string {
	base := strings.Join(strings.FieldsFunc(wire, outsideName), "_")
	for strings.HasPrefix(base, OptionPrefix) {
		base = base[len(OptionPrefix):]
	}
	base = cmp.Or(base[:min(len(base), 58)], "input")
	if slices.Contains(reservedNames, base) {
		base += "_param"
	}
	name := base
	for n := 2; taken(name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}

// nameInputs moves each name that callers could not use into Wire.
func (op *Operation) nameInputs() {
	taken := map[string]bool{}
	for _, in := range op.Inputs() {
		taken[in.Name] = true
	}
	for _, in := range op.Inputs() {
		if !IsInputName(in.Name) {
			in.Wire, in.Name = in.WireName(), InputName(in.Name, func(name string) bool { return taken[name] })
			taken[in.Name] = true
		}
	}
}
