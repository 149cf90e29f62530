package policy

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A Request is what [Classify] looks at.
type Request struct {
	Declared types.Effect // what its author says it does
	Name     string       // the action's name, if it has one
	Method   string
	URL      string
	// Route is the path as declared, such as /pages/{title}. With it, a value is
	// taken for a record's name: a page may be called "Update".
	Route   string
	Header  http.Header
	Body    []byte
	Charset string // of the query and a form, if not UTF-8
	HasFile bool
	// OfForm says that it fetches the page of a change's form.
	OfForm bool
	// Carried are keys of the query that only say where a form is, and give it no value.
	Carried []string
	// Allowed says that a person has allowed its action as a read, so that only
	// its values are judged. See [WhyNeverARead].
	Allowed bool
}

// FormPage returns what is known of the request for the page of a change's form,
// but for its URL. page is as declared, and fields are those that the change sets.
// A constant that is none of them only says where the form is.
func FormPage(page string, isField func(name string) bool) Request {
	r := Request{OfForm: true}
	_, query, _ := strings.Cut(page, "?")
	for _, f := range formFields(inAddress, query, "") {
		if !strings.Contains(f.value, "{") && !isField(f.key) {
			r.Carried = append(r.Carried, f.key)
		}
	}
	return r
}

// A Verdict is what a request does, and how that is known.
type Verdict struct {
	// Effect is Read, Write, or Unknown for a request that must not be sent
	// because not even a person could tell what it would do.
	Effect  types.Effect
	Reason  string
	GraphQL bool // it carries a GraphQL document
}

// Classify says whether r reads or changes a site. A request is a read only if
// it is declared one and its method, name, path, fields and GraphQL all agree.
// Free text, such as a search, is never judged.
func Classify(r Request) Verdict {
	s, readable := subjectOf(r)
	verdict := s.judge()
	if !readable && verdict.Effect == types.Read {
		return Verdict{Effect: types.Unknown, Reason: "the address or the body cannot be read"}
	}
	return verdict
}

// ClassifyAction says whether op, as declared, is a read or a change. Each of
// its requests still has to pass [Classify].
func ClassifyAction(op *spec.Operation) Verdict {
	s := subject{
		Request: Request{
			Declared: op.Effect, Name: op.Name, Method: op.Method, Route: op.Path,
			HasFile: op.File() != nil, Allowed: op.AllowedAsRead,
		},
		fields: declaredFields(op),
	}
	s.spellRunMode()
	verdict := s.judge()
	if verdict.Effect == types.Unknown { // it is stopped when it is called
		verdict.Effect = types.Write
		if op.Effect == types.Read {
			verdict.Effect = types.Read
		}
	}
	return verdict
}

func isSafeMethod(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

// A subject is a request or a declared action, taken apart.
type subject struct {
	Request
	path   string // decoded, values included
	fields []field
}

func subjectOf(r Request) (s subject, readable bool) {
	s.Request = r
	s.Method = cmp.Or(strings.ToUpper(r.Method), http.MethodGet)
	u, err := url.Parse(r.URL)
	if err != nil {
		return s, false
	}
	s.path, s.Route = u.Path, cmp.Or(r.Route, u.EscapedPath())
	s.fields, readable = bodyFields(r)
	s.fields = append(formFields(inAddress, u.RawQuery, r.Charset), s.fields...)
	s.spellRunMode()
	return s, readable
}

func (s subject) judge() Verdict {
	if name := s.override(); name != "" {
		return Verdict{Effect: types.Unknown, Reason: name + " overrides the method or the address"}
	}
	queries, verdict := s.graphQL()
	if s.Allowed && s.Method == http.MethodGet && verdict.Effect == types.Read {
		return s.judgeAllowed(verdict)
	}
	if reason := s.declaredChange(); reason != "" {
		return Verdict{types.Write, reason, verdict.GraphQL}
	}
	if verdict.Effect != types.Read {
		return verdict
	}
	if reason := s.askedChange(queries); reason != "" {
		return Verdict{types.Write, reason, verdict.GraphQL}
	}
	return Verdict{types.Read, "nothing asks for a change", verdict.GraphQL}
}

func (s subject) override() string {
	for name := range s.Header {
		if overrides(name) {
			return name
		}
	}
	for _, f := range s.fields {
		if !f.nested && overrides(f.key) {
			return f.key
		}
	}
	return ""
}

func (s subject) declaredChange() string {
	switch {
	case s.Declared == types.Write:
		return "it is declared a change"
	case s.Declared != types.Read:
		return "it is not declared a read"
	case s.Method != "" && s.Method != http.MethodPost && !isSafeMethod(s.Method):
		return "method is " + s.Method
	case s.HasFile:
		return "body carries a file"
	}
	return ""
}

// graphQL counts the GraphQL queries in s, a batch as several, and objects to
// anything else in their place.
func (s subject) graphQL() (queries int, verdict Verdict) {
	endpoint := isGraphQLRoute(s.Route)
	verdict = Verdict{Effect: types.Read, GraphQL: endpoint}
	for _, f := range s.fields {
		if !strings.EqualFold(f.key, "query") || f.open && !endpoint {
			continue
		}
		kind := ast.Query
		if !f.open {
			kind = operationOf(f.value)
		}
		switch {
		case kind == ast.Mutation || kind == ast.Subscription:
			return 0, Verdict{types.Write, fmt.Sprintf("%s names a %s", f.in, kind), true}
		case f.nested:
		case kind == ast.Query:
			verdict.GraphQL = true
			if queries++; f.batched {
				queries++
			}
		case endpoint || mayHideMutation(f.value):
			const format = "the GraphQL document in the %s does not parse, or nests more than %d levels"
			verdict = Verdict{types.Unknown, fmt.Sprintf(format, f.in, maxGraphQLDepth), true}
		}
	}
	if endpoint && queries == 0 && verdict.Effect == types.Read {
		return 0, Verdict{types.Unknown, "a GraphQL endpoint is sent no document", true}
	}
	return queries, verdict
}

// askedChange returns why a declared read counts as a change, or "".
func (s subject) askedChange(queries int) string {
	isPost := s.Method == http.MethodPost
	namedAsRead := !isPost && hasReadingLead(s.Name)
	if word := changeWordInName(s.Name, namedAsRead); word != "" && !s.showsFormNamed(word) {
		return fmt.Sprintf("name has the change word %q", word)
	}
	command := s.command()
	isEditPage := s.OfForm && command.dataKeys == 0
	if isEditPage {
		command.excused = func(word string) bool { return mayNameEditForm(word) || command.namesNewForm(word) }
	}
	if namedAsRead {
		// A list may be where its records are edited, as edit.php is.
		isList := command.isDeclaredList()
		command.excused = func(word string) bool { return isNounOfRead(word) || word == "edit" && isList }
	}
	if word := cmp.Or(command.wordIn(declaredSegments(s.Route)), command.wordIn(s.segments())); word != "" {
		return fmt.Sprintf("path has the change word %q", word)
	}
	if reason := command.askedByFields(); reason != "" {
		return reason
	}
	f, hasUnknownVerb := s.unknownVerb()
	isOwnNoun := hasUnknownVerb && namedAsRead && command.namesWhatIsRead(f)
	namesEditPage := isEditPage && mayNameEditForm(strings.ToLower(f.value))
	namesBlankForm := s.OfForm && !command.hasData // it has nothing to act on
	if hasUnknownVerb && !isOwnNoun && !namesEditPage && !namesBlankForm {
		return f.in + " asks for a change: " + f.name() + " is not set to a reading word, such as view or list"
	}
	if isPost && queries != 1 && !hasReadingWord(s.Name+"/"+spec.PathLiterals(s.Route)) {
		return "a POST is a read only with one GraphQL query, or a reading word such as search in its name or path"
	}
	return ""
}

// showsFormNamed reports whether word, in an action's name, only says which form
// its address shows.
func (s subject) showsFormNamed(word string) bool {
	inRoute := slices.Contains(words(s.Route), word)
	return hasReadingLead(s.Name) && inRoute && isFormWord(word)
}

// unknownVerb returns a field that says what to do, in a word that is not known
// to read.
func (s subject) unknownVerb() (field, bool) {
	hasSubaction := slices.ContainsFunc(s.fields, func(f field) bool { return f.name() == "subaction" && f.value != "" })
	for _, f := range s.fields {
		namesModule := hasSubaction && f.name() == "action"
		if !f.isVerb() || f.open || f.value == "" || namesModule {
			continue
		}
		reads := hasReadingWord(f.value) || turnsPage(strings.ToLower(f.value)) || isReadingNoun(strings.ToLower(f.value))
		if !reads && !namesForm(f.value) && !s.namesJoinedForm(f) && !s.isOperator(f) {
			return f, true
		}
	}
	return field{}, false
}

// namesJoinedForm reports whether f is like do=newtask, with at most a parent beside it.
func (s subject) namesJoinedForm(f field) bool {
	thing, isNew := strings.CutPrefix(f.value, "new")
	givesValue := func(other field) bool {
		return other != f && !other.isContext() && !address.IsID(other.value) && !other.open
	}
	return f.isVerb() && isNew && isCommonObject(thing) && len(s.fields) <= 2 && !slices.ContainsFunc(s.fields, givesValue)
}

// namesForm reports whether a verb's value is like "edit", "edit_ticket" or "login_form".
// Whether that only shows the form is for [command.showsForm] to say.
func namesForm(value string) bool {
	all := words(value)
	return len(all) <= 2 && (isFormWord(all...) || slices.Contains(all, "form"))
}

// isDeclaredList reports whether c is named as a list, and picks no record.
func (c command) isDeclaredList() bool {
	isNamedSo := strings.HasPrefix(c.Name, "list-") || strings.HasPrefix(c.Name, "search-")
	isOwnID := func(f field) bool { return f.isID() && len(words(f.key)) == 1 }
	return isNamedSo && !slices.ContainsFunc(c.fields, isOwnID) && placeIn(declaredSegments(c.Route)).lastID < 0
}

var (
	isListPlace = text.Set(`board dashboard grid inbox queue queues table`)
	// These say whose part of a site a page is in.
	isAudience = text.Set(`admin agent`)
)

// namesWhatIsRead reports whether a verb's value is a noun of the read's own name,
// as in get-ticket with action=ticket, or list-tickets with action=showtickets. A
// list may also name where it is, as AgentTicketQueue and AdminCustomerUser do.
func (c command) namesWhatIsRead(f field) bool {
	value := strings.Join(words(f.value), "")
	isList := c.isDeclaredList()
	isOwnWord := func(word string) bool {
		return isAudience(word) || slices.Contains(words(c.Name)[1:], word) || slices.Contains(words(c.Name)[1:], word+"s")
	}
	if !slices.ContainsFunc(words(f.value), func(word string) bool { return !isOwnWord(word) }) {
		return true
	}
	return slices.ContainsFunc(words(c.Name)[1:], func(noun string) bool {
		before, after, has := strings.Cut(value, text.Singular(noun))
		rest := before + strings.TrimPrefix(strings.TrimPrefix(after, "es"), "s")
		return has && (rest == "" || isReadingWord(rest) || isList && isListPlace(words(f.value)...)) || value == noun
	})
}
