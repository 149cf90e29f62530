package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A kindDrafter drafts the actions for one kind of record.
type kindDrafter struct {
	*Kind
	drafter *drafter

	list, get *read  // get may be nil
	words     string // the list's input that takes words to search for, if it has one
	others    []formResult
}

// A formResult is the action for a form, and the form's page.
type formResult struct {
	spec.Operation
	source *sourcePage
}

// copyOf returns p's source for a drafter to change: one page may be a record
// of one kind and the list of another.
func copyOf(p *Page) *sourcePage { return new(*p.source) }

// readKind drafts the list and the read of one record, or returns nil if the list cannot be read.
func (d *drafter) readKind(kind *Kind) *kindDrafter {
	k := &kindDrafter{Kind: kind, drafter: d}
	if !k.readList() {
		return nil
	}
	d.reads = append(d.reads, k.list)
	if k.list.source.records != nil && !k.AreFolders {
		k.readRecord()
		d.reads = append(d.reads, k.get)
	}
	return k
}

func (k *kindDrafter) readList() bool {
	d, s := k.drafter, copyOf(k.List)
	s.route = Claim(s.route, k.Scopes)
	if k.OpensByEdit {
		s.records = s.findEditLinks()
	}
	r := &read{source: s, route: s.route, Operation: d.operation(s, s.route, true), kind: k.Kind}
	d.readList(r)
	r.Name = "list-" + k.Many
	k.list = r
	if _, err := s.Data(extract.Want{Response: r.Response}); err != nil {
		return false
	}
	if k.DrawsList {
		r.Response.HTML.Scripted = true
	}
	k.describeScopes(&r.Operation)
	r.findIDsInAnyScope(k.Scopes)
	if k.SecondPage != nil && !r.reads(k.SecondPage.source) {
		d.Notef("The second page of %s is not built like the first, so %s may fail there.", s.route.Path(), r.Name)
	}
	return true
}

// findIDsInAnyScope has the list take ids from its links whichever record it lies within.
func (r *read) findIDsInAnyScope(scopes []Scope) {
	records, fields := r.source.records, r.Response.HTML.Fields
	i := slices.IndexFunc(fields, func(f spec.HTMLField) bool { return f.Name == "id" && f.Part != "" })
	if i < 0 || records.id != nil {
		return
	}
	fields[i].Part = Claim(records.route, scopes).Pattern("id")
}

func (k *kindDrafter) readRecord() {
	d, s := k.drafter, k.list.source
	for _, sample := range k.Records {
		if record := copyOf(sample.Page); record.tree != nil {
			record.becomeRecord(s, s.records.route, sample.Title)
		}
	}
	r := d.recordRead(s, Claim(s.records.route, k.Scopes))
	r.Name, r.Desc, r.kind = "get-"+k.One, "Read one "+spoken(k.One)+k.byID(), k.Kind
	if k.HasUnread {
		r.Desc += "; the site may then mark it as read"
	}
	k.describeScopes(&r.Operation)
	k.get = r
	k.addEditID()
	r.Response.HTML.Scripted = k.DrawsRecords || k.scriptsFill(r.Response.HTML.Page)
}

// scriptsFill reports whether one of fields is a control of the Edit form that has
// another value once the page's scripts have run.
func (k *kindDrafter) scriptsFill(fields []spec.HTMLField) bool {
	return k.Edit != nil && k.Edit.Plain != nil && slices.ContainsFunc(fields, func(f spec.HTMLField) bool {
		plain, drawn := k.Edit.Plain.Field(f.Control), k.Edit.Field(f.Control)
		return plain != nil && drawn != nil && !slices.Equal(plain.Values, drawn.Values)
	})
}

// addEditID has a record's read return the id that its Edit form goes by, if that is another.
func (k *kindDrafter) addEditID() {
	if k.Edit == nil || k.Edit.Link == nil {
		return
	}
	for _, sample := range k.Records {
		if n := sample.source.tree.byHTML[k.Edit.Link.Node]; n != nil {
			h := k.get.Response.HTML
			h.Page = append(h.Page, spec.HTMLField{
				Name: editID, Selector: n.linkSelector(k.Edit.Record.ID), Attribute: "href",
				Part: k.editPage().route.Pattern(editID),
			})
		}
	}
}

const editID = "edit_id"

// linkSelector selects the link n, which has id in its address, on the page of any record.
func (n *node) linkSelector(id string) string {
	href := n.href()
	at := strings.LastIndex(href, id)
	if at <= 0 || quoted(href[:at]) == "" {
		return n.fieldSelector()
	}
	selector := "a[href^=" + quoted(href[:at]) + "]"
	if rest := quoted(href[at+len(id):]); rest != "" {
		selector += "[href$=" + rest + "]"
	}
	return selector
}

func spoken(name string) string { return strings.ReplaceAll(name, "-", " ") }

func (k *kindDrafter) byID() string {
	return ", by the " + cmp.Or(k.IDKey, "id") + " that " + k.list.Name + " gives"
}

// describeScopes says what the inputs are that choose the record which the kind lies within.
func (k *kindDrafter) describeScopes(op *spec.Operation) {
	for _, scope := range k.Scopes {
		if _, in := op.Input(scope.input()); in != nil {
			in.Desc = scope.desc()
			if k.List.listing.IsBranch { // no one folder stands for them all
				in.Required, in.Default, in.Desc = true, nil, in.Desc+"; list-"+text.Plural(scope.Name)+" gives them"
			}
		}
	}
}

// add adds the kind's actions to the draft, side by side.
func (k *kindDrafter) add() {
	d := k.drafter
	k.list.Desc = k.listDesc()
	for _, r := range d.reads {
		if r != k.list && r.kind == nil && k.isSearchedBy(r) {
			r.Name, r.Desc, r.kind = "search-"+k.Many, "Search for "+spoken(k.Many)+" by words", k.Kind
			k.giveIDs(r)
			k.lendPaging(r)
		}
		if r.kind == k.Kind {
			d.add(r.source, r.Operation)
		}
	}
	for _, result := range k.others {
		k.list.source.records.allowSlashes(&result.Operation)
		d.add(result.source, result.Operation)
	}
}

// addWithoutList adds the actions for one record of the kind.
func (k *kindDrafter) addWithoutList() {
	k.drafter.add(k.get.source, k.get.Operation)
	k.draftChanges()
	for _, result := range k.others {
		result.Confirm = nil // it would look in the list
		k.drafter.add(result.source, result.Operation)
	}
}

// isSearchedBy reports whether r is a search that has found only records of the kind.
func (k *kindDrafter) isSearchedBy(r *read) bool {
	ours, results := k.list.source.records, r.source.list
	if !r.isSearched || k.list.isSearched || ours == nil || results == nil || results.titles == nil {
		return false
	}
	if theirs := r.source.records; theirs != nil && ours.exported().Overlaps(theirs.exported()) {
		return true
	}
	return all(results.titles, func(title *node) bool {
		u := r.source.target(title)
		if u == nil {
			return false
		}
		_, fits := ours.match(r.source.parse(u))
		return fits
	})
}

// giveIDs has the results of r carry the id that the kind's actions take, if they do not.
func (k *kindDrafter) giveIDs(r *read) {
	h := r.Response.HTML
	link := slices.IndexFunc(h.Fields, func(f spec.HTMLField) bool { return f.Name == "link" })
	if link < 0 || slices.ContainsFunc(h.Fields, func(f spec.HTMLField) bool { return f.Name == "id" }) {
		return
	}
	id := h.Fields[link]
	id.Name, id.AbsoluteURL, id.Required = "id", false, false
	id.Part = Claim(k.list.source.records.route, k.Scopes).Pattern("id")
	id.Slashes = k.list.source.records.idsMaySpan()
	h.Fields = slices.Insert(h.Fields, 0, id)
}

// lendPaging has a search whose trial found one page turn its pages as the list does, if
// it shows the same table.
func (k *kindDrafter) lendPaging(r *read) {
	paging, marker := k.list.Pagination, k.list.PageInput()
	isSameTable := k.List.listing.Columns != "" && r.source.list.table.names() == k.List.listing.Columns
	if r.Pagination != nil || !isSameTable || marker == nil || namesOf(&r.Operation)[marker.Name] {
		return
	}
	if paging.Send.Query != "" && paging.First == "" && paging.Next != "" {
		r.Query, r.Pagination = append(r.Query, *marker), new(*paging)
	}
}

func viewDesc(desc, label string) string {
	return desc + " under “" + text.Printable(text.Line(label, maxLabel)) + "”"
}

const listsPart, listsRecent = "List some of the ", "List the recent "

// ListsPart reports whether op is known to give only some of its records, as a dashboard does.
func ListsPart(op *spec.Operation) bool {
	return strings.HasPrefix(op.Desc, listsPart) || strings.HasPrefix(op.Desc, listsRecent)
}

func (k *kindDrafter) listDesc() string {
	const maxNamed = 5
	var narrowing []string
	for _, in := range k.list.Query {
		isSetting := route.IsPageSizeKey(in.WireName()) || in.Name == cmp.Or(k.list.PageInput(), &spec.Input{}).Name
		isScope := slices.ContainsFunc(k.Scopes, func(s Scope) bool { return s.input() == in.Name })
		if in.Const == nil && !isSetting && !isScope && in.Name != k.words {
			narrowing = append(narrowing, in.Name)
		}
	}
	desc := "List the " + spoken(k.Many)
	if len(k.Scopes) > 0 {
		desc += " of one " + spoken(k.Scopes[len(k.Scopes)-1].Name)
	} else if k.IsPart && k.View == "" && len(narrowing) == 0 {
		desc = listsPart + spoken(k.Many) + ", not all"
	} else if k.IsPart && k.View == "" && k.List.listing.IsRecent {
		desc = listsRecent + spoken(k.Many)
	}
	if k.View != "" {
		desc = viewDesc(desc, k.View)
	}
	if k.words != "" {
		desc += "; search them with " + k.words
	}
	if len(narrowing) > 0 {
		desc += "; filter by " + strings.Join(narrowing[:min(len(narrowing), maxNamed)], ", ")
	}
	return desc
}
