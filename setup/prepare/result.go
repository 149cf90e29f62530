package prepare

import (
	"cmp"
	"slices"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/merge"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// A Result is what a call found. Each op fills in the parts that concern it, and
// none holds a value from the site.
type Result struct {
	Status   types.Code `json:"status"`
	Op       string     `json:"op"`
	Session  string     `json:"session,omitempty"`
	Site     string     `json:"site,omitempty"`
	Repeated bool       `json:"repeated,omitempty"` // answered from the session; nothing was sent

	Bases      []string    `json:"base_urls,omitempty"` // where the docs say that routes start
	Evidence   []Evidence  `json:"evidence,omitempty"`
	Routes     []Route     `json:"routes,omitempty"` // for review, those not yet covered
	Candidates []Candidate `json:"candidates,omitempty"`
	Findings   []kb.Note   `json:"findings,omitempty"` // the notes that a search found
	Accounts   []Account   `json:"accounts,omitempty"`
	Operations []Operation `json:"operations,omitempty"`
	Checks     []Checked   `json:"checks,omitempty"`
	Coverage   *Coverage   `json:"coverage,omitempty"`
	Omitted    int         `json:"omitted,omitempty"` // entries cut for size, which a search still finds
	*install.Outcome
	// Plan is what install with Extend would add. Show it to the person, and then
	// give it to setup.Manager.ApplyExtension.
	Plan *merge.Plan `json:"-"`

	Budgets   *Budgets   `json:"budgets,omitempty"`
	Feedback  []Feedback `json:"feedback"`
	Untrusted bool       `json:"untrusted"`
	Note      string     `json:"note"`
}

// Evidence is the shape of one document that itda read.
type Evidence struct {
	ID       string `json:"id"`
	Kind     string `json:"kind"`    // page, json, text, description, graphql, script or file
	Address  string `json:"address"` // with placeholders for ids, and a query's keys alone
	SignedIn bool   `json:"signed_in,omitempty"`

	Title    string          `json:"title,omitempty"`
	Headings []string        `json:"headings,omitempty"`
	Links    []Link          `json:"links,omitempty"`
	Reads    []string        `json:"reads,omitempty"`    // operations that would read the page, as YAML
	Embedded jsontree.Object `json:"embedded,omitempty"` // shapes, by their ssr_json names
	Shape    jsontree.Value  `json:"shape,omitempty"`
}

// A Link is the shape of some of a page's links. Reading its ID opens the first.
type Link struct {
	ID      string `json:"id"`
	Address string `json:"address"`
	Count   int    `json:"count"`
	Docs    bool   `json:"docs,omitempty"`
}

// A Route is a request that a document names.
type Route struct {
	ID     string         `json:"id"`
	From   string         `json:"from"` // the id of that document
	Method string         `json:"method"`
	Server string         `json:"server,omitempty"`
	Path   string         `json:"path"`
	Query  []string       `json:"query,omitempty"`
	Fields []string       `json:"fields,omitempty"`  // other names that go with it
	Body   []string       `json:"body,omitempty"`    // the fields of the docs' example of its request
	Sample jsontree.Value `json:"sample,omitempty"`  // the shape of the docs' example
	SignIn string         `json:"sign_in,omitempty"` // needed or unusable, if a description says
}

// A Candidate is an operation that itda drafted, and use_recon adds to a proposal.
type Candidate struct {
	Name     string       `json:"name"`
	Method   string       `json:"method"`
	Path     string       `json:"path"`
	Effect   types.Effect `json:"effect"`
	Inputs   []string     `json:"inputs,omitempty"` // "name: type", with * after a required one's name
	Evidence string       `json:"evidence"`
}

// An Account is one that the person has signed in to the site with.
type Account struct {
	ID      string   `json:"id"`
	Secrets []string `json:"secrets"` // their names
}

// The verdicts on an [Operation].
const (
	Kept    = "kept"
	Dropped = "dropped"
)

// An Operation is the verdict on one that was proposed.
type Operation struct {
	Name     string       `json:"name"`
	Status   string       `json:"status"`
	Effect   types.Effect `json:"effect"`
	Why      string       `json:"why"`
	Evidence string       `json:"evidence,omitempty"`
}

// Checked is how one [Check] ended.
type Checked struct {
	Action     string         `json:"action"`
	Status     types.Code     `json:"status"`
	Why        string         `json:"why,omitempty"`
	HTTPStatus int            `json:"http_status,omitempty"`
	Records    *int           `json:"records,omitempty"`
	Shape      jsontree.Value `json:"shape,omitempty"`
	// RequiredPointers are those that itda took from the answer, for a read that had none.
	RequiredPointers []string `json:"required_pointers,omitempty"`
	Evidence         string   `json:"evidence,omitempty"`
}

// Coverage counts the documented routes, and those that a kept operation sends.
type Coverage struct {
	Documented int `json:"documented"`
	Covered    int `json:"covered"`
}

// Budgets are what a session has left.
type Budgets struct {
	Calls          int `json:"calls"`
	PageRequests   int `json:"page_requests"`
	CheckRequests  int `json:"check_requests"`
	CoverageRounds int `json:"coverage_rounds"`
	RepairRounds   int `json:"repair_rounds"`
}

// Feedback is one thing to know or do. The last entry is the step to take now.
type Feedback struct {
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
	Reason  string `json:"reason"`
	Next    *Call  `json:"next"` // nil if the next step is not a call of this tool
}

// maxResultBytes leaves room under the 24 KB at which a tool's result is cut.
const maxResultBytes = 18_000

// A cuttable is one of a result's lists.
type cuttable struct {
	size int
	cut  func() (omitted int)
}

func cuttableOf[T any](list *[]T) cuttable {
	return cuttable{sizeOf(*list), func() int {
		omitted := (len(*list) + 3) / 4
		*list = (*list)[:len(*list)-omitted]
		return omitted
	}}
}

func sizeOf(v any) int {
	data, _ := jsontree.Marshal(v) // these types always marshal
	return len(data)
}

// fit drops the ends of r's longest lists until it is small enough.
func (r *Result) fit() {
	for sizeOf(r) > maxResultBytes {
		lists := []cuttable{
			cuttableOf(&r.Evidence), cuttableOf(&r.Routes), cuttableOf(&r.Candidates), cuttableOf(&r.Findings),
			cuttableOf(&r.Accounts), cuttableOf(&r.Operations), cuttableOf(&r.Checks),
		}
		if r.Outcome != nil {
			lists = append(lists, cuttableOf(&r.Actions), cuttableOf(&r.Removed), cuttableOf(&r.Notes))
		}
		omitted := slices.MaxFunc(lists, func(a, b cuttable) int { return cmp.Compare(a.size, b.size) }).cut()
		if r.Omitted += omitted; omitted == 0 {
			return
		}
	}
}
