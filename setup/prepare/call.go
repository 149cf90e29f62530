package prepare

import "github.com/itda-go/itda/types/jsontree"

// The ops of a [Call].
const (
	Start   = "start"
	Recon   = "recon"
	Read    = "read"
	Search  = "search"
	Session = "session"
	Propose = "propose"
	Verify  = "verify"
	Review  = "review"
	Install = "install"
)

// Ops returns the ops, in the order of the loop.
func Ops() []string {
	return []string{Start, Recon, Read, Search, Session, Propose, Verify, Review, Install}
}

// The steps of the [Session] op.
const (
	StepInspect = "inspect"
	StepVerify  = "verify"
	StepRead    = "read"
)

// A Call is one step of a preparation. As JSON, it is the arguments of the
// itda_prepare tool.
type Call struct {
	Op      string `json:"op"`
	Session string `json:"session,omitempty"` // from start, for every other op

	URL      string  `json:"url,omitempty"`       // start: a page of the site; read: an address, a path or a link's id
	Name     string  `json:"name,omitempty"`      // start: the site's name
	Bundles  bool    `json:"bundles,omitempty"`   // recon: also look in scripts
	Q        string  `json:"q,omitempty"`         // search; recon, read and review put the routes that match first
	Step     string  `json:"step,omitempty"`      // session
	Account  string  `json:"account,omitempty"`   // session; later checks sign in as it too
	Path     string  `json:"path,omitempty"`      // session
	Spec     string  `json:"spec,omitempty"`      // propose: the whole definition, as YAML
	UseRecon bool    `json:"use_recon,omitempty"` // propose: add the candidates
	Checks   []Check `json:"checks,omitempty"`    // verify; if empty, the reads not yet tried
	Extend   bool    `json:"extend,omitempty"`    // install: plan to add to the installed site
	Replace  bool    `json:"replace,omitempty"`   // install
}

// A Check asks for one read to be tried. An input that is the text
// $result:<read>:<pointer> takes that value from the answer of an earlier check.
type Check struct {
	Action string          `json:"action"`
	Inputs jsontree.Object `json:"inputs,omitempty"`
}
