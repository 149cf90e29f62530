package health

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A Site is an installed site and how it has fared. A broken one has only Site,
// Path and Error.
type Site struct {
	Site  string       `json:"site"`
	Path  string       `json:"path,omitempty"`
	Error *types.Error `json:"error,omitempty"`
	*Standing
}

// A Standing is what is known of a site whose definition loads.
type Standing struct {
	Title   string `json:"title"`
	BaseURL string `json:"base_url"`
	kb.Health
	LastCheck      *LastCheck `json:"last_check,omitempty"`
	SessionExpires time.Time  `json:"session_expires,omitzero"`
	Actions        []Entry    `json:"actions"`
}

// An Entry is one action in a list of them.
type Entry struct {
	Name    string       `json:"name"`
	Effect  types.Effect `json:"effect"`
	Desc    string       `json:"desc"`
	Example string       `json:"example"`
	kb.ActionHealth
}

// List returns the site called name, or all of them if it is "".
func (m *Monitor) List(ctx context.Context, name string) ([]Site, error) {
	installed, err := m.home.Sites.Select(name)
	if err != nil {
		return nil, err
	}
	list := make([]Site, len(installed))
	for i, site := range installed {
		if list[i].Site = site.Name; site.Err != nil {
			list[i].Path, list[i].Error = site.Path, types.AsError(site.Err)
		} else if list[i].Standing, err = m.standing(ctx, site); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (m *Monitor) standing(ctx context.Context, site *catalog.Site) (*Standing, error) {
	s := site.Spec
	health, err := m.home.KB.Health(ctx, s)
	if err != nil {
		return nil, err
	}
	standing := &Standing{Title: cmp.Or(s.Site.Title, site.Name), BaseURL: s.Site.BaseURL, Health: health, LastCheck: m.lastCheck(site.Name)}
	for i := range s.Operations {
		op := &s.Operations[i]
		standing.Actions = append(standing.Actions, Entry{op.Name, policy.EffectOf(op), op.Desc, Example(s, op), health.Actions[op.Name]})
	}
	accounts, err := m.home.Vault.Accounts(ctx, site.Name)
	for _, account := range accounts {
		if account.ID == types.DefaultAccount {
			standing.SessionExpires = account.Expires
		}
	}
	return standing, err
}

// An Action is all that a caller needs to know of one.
type Action struct {
	Site         string        `json:"site"`
	Action       string        `json:"action"`
	Effect       types.Effect  `json:"effect"`
	Reclassified string        `json:"reclassified,omitempty"` // why a declared read is a change
	Desc         string        `json:"desc"`
	Example      string        `json:"example"`
	Inputs       []Input       `json:"inputs"`
	Returns      []string      `json:"returns,omitempty"` // the fields of its records
	Paged        bool          `json:"paged,omitempty"`
	Auth         string        `json:"auth,omitempty"` // "required" or "optional"
	Confirm      *spec.Confirm `json:"confirm,omitempty"`
}

// An Input is one that a caller may give.
type Input struct {
	Name     string           `json:"name"`
	Type     string           `json:"type"`
	List     bool             `json:"list,omitempty"`
	Required bool             `json:"required"`
	Nullable bool             `json:"nullable,omitempty"`
	Default  jsontree.Value   `json:"default"`
	Enum     []jsontree.Value `json:"enum,omitempty"`
	Desc     string           `json:"desc,omitempty"`
}

// Describe returns what op, an action of s, takes and gives.
func Describe(s *spec.Spec, op *spec.Operation) Action {
	verdict := policy.ClassifyAction(op)
	a := Action{
		Site: s.Site.Name, Action: op.Name, Effect: verdict.Effect, Desc: op.Desc, Example: Example(s, op),
		Inputs: []Input{}, Returns: Returns(s, op), Paged: op.HasPages(), Confirm: op.Confirm,
	}
	if op.Effect == types.Read && verdict.Effect != types.Read {
		a.Reclassified = verdict.Reason
	}
	if auth := s.AuthOf(op); auth != nil && auth.Optional {
		a.Auth = "optional"
	} else if auth != nil {
		a.Auth = "required"
	}
	for _, in := range append(op.CallerInputs(), runtime.Options(op)...) {
		a.Inputs = append(a.Inputs, Input{
			Name: in.Name, Type: in.Type, List: in.List, Required: in.Required, Nullable: in.Nullable,
			Default: in.Default, Enum: in.Allowed(), Desc: in.Desc,
		})
	}
	return a
}

// Example returns a command that calls op, with a blank for each required input.
func Example(s *spec.Spec, op *spec.Operation) string {
	call := remedy.Call(s.Site.Name, op.Name)
	for _, in := range op.CallerInputs() {
		switch {
		case !in.Required:
		case len(in.Enum) > 0:
			call = call.With("--"+in.Name, jsontree.Text(in.Enum[0]))
		default:
			call = call.With("--" + in.Name).Blank(in.Name)
		}
	}
	return call.Command()
}

// Returns names the fields of op's records, as far as the definition tells.
func Returns(s *spec.Spec, op *spec.Operation) []string {
	var names []string
	if model := s.Model(op.Model); model != nil {
		for _, f := range model.Fields {
			names = append(names, f.Name)
		}
	}
	switch r := op.Response; {
	case op.Format() == spec.FormatFile:
		return []string{"path", "bytes", "media_type", "sha256"}
	case r != nil && r.HTML != nil:
		for _, f := range slices.Concat(r.HTML.Page, r.HTML.Fields) {
			names = append(names, f.Name)
		}
	}
	return names
}

// SiteGaps are what is worth a look about one site, worst first.
type SiteGaps struct {
	Site string   `json:"site"`
	Gaps []kb.Gap `json:"gaps"`
}

// A GapReport is the result of [Monitor.Fsck].
type GapReport struct {
	Status string     `json:"status"` // "problems" if a gap has priority 1, else "ok"
	Sites  []SiteGaps `json:"sites"`
}

// Fsck runs the knowledge base's rules over one site, or all if name is "". It
// sends nothing.
func (m *Monitor) Fsck(ctx context.Context, name string) (*GapReport, error) {
	names, err := m.home.KB.Sites(ctx)
	if err != nil {
		return nil, err
	}
	names = slices.Compact(slices.Sorted(slices.Values(append(names, m.home.Sites.Names()...))))
	if name != "" && !slices.Contains(names, name) {
		return nil, m.home.Sites.Require(name)
	} else if name != "" {
		names = []string{name}
	}
	report := &GapReport{Status: "ok", Sites: []SiteGaps{}}
	for _, name := range names {
		var s *spec.Spec
		if site, err := m.home.Sites.Load(name); err == nil {
			s = site.Spec
		}
		gaps, err := m.home.KB.Gaps(ctx, name, s)
		if err != nil {
			return nil, err
		}
		gaps = append(unsafeGaps(name, s), gaps...)
		if len(gaps) > 0 && gaps[0].Priority == kb.Broken {
			report.Status = "problems"
		}
		report.Sites = append(report.Sites, SiteGaps{name, gaps})
	}
	return report, nil
}
