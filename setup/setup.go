// Package setup looks after a site's life: where its definition comes from, how
// it is signed in to, whether it still works, and its removal.
//
// [Open] a [Manager], and start with [Manager.Setup], which turns one address
// into working actions. The command line and the MCP server call the same
// methods, and differ only in the [person.Person] that they pass. Neither is
// given the vault, the network client or a way to send a change unapproved.
package setup

import (
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/prepare"
	"github.com/itda-go/itda/setup/request"
)

// Config sets up a [Manager]: the Runtime's settings, the Browser for windows,
// the NPMRegistry, and the Environ that they came from.
type Config = home.Config

// A Manager is an open data directory. It is safe for concurrent use.
type Manager struct{ home *home.Home }

// Open opens the data directory, and creates it if need be.
func Open(config Config) (*Manager, error) {
	h, err := home.Open(config)
	if err != nil {
		return nil, err
	}
	return &Manager{h}, nil
}

// Close releases the database and any kept connections.
func (m *Manager) Close() error { return m.home.Close() }

// RecordLater writes the statistics of each call a moment after its answer, until
// stop is called. It is for a server, which must not change a result that it was given.
func (m *Manager) RecordLater() (stop func()) { return m.home.KB.RecordLater() }

// Runtime returns what calls the installed sites' actions.
func (m *Manager) Runtime() *runtime.Runtime { return m.home.Runtime() }

// Sites returns the installed definitions.
func (m *Manager) Sites() *catalog.Catalog { return m.home.Sites }

// Health returns what checks the installed sites and reports on them.
func (m *Manager) Health() *health.Monitor { return health.New(m.home) }

// Preparations returns an empty set of an agent's drafting sessions.
func (m *Manager) Preparations() *prepare.Sessions { return prepare.New(m.home) }

// Requests returns what agents have asked to do to sites, for the person to answer.
func (m *Manager) Requests() *request.Store { return m.home.Requests }

// Now returns the time by the clock that the Manager was opened with.
func (m *Manager) Now() time.Time { return m.home.Clock.Now() }
