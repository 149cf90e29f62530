package runtime

import (
	"net/url"

	"golang.org/x/sync/semaphore"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/internal/cleared"
	"github.com/itda-go/itda/runtime/internal/lastread"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/runtime/internal/shown"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/store"
)

// Parts are the insides of a data directory, for a program that looks after
// sites as package setup does. They can read secrets and send anything, so code
// that acts for an agent gets only their [Parts.Runtime].
type Parts struct {
	DB          *store.DB
	Sites       *catalog.Catalog
	Net         *net.Client
	Vault       *vault.Vault
	Credentials *credential.Store
	Approvals   *approval.Store
	Audit       *audit.Log
	Clock       clock.Clock
	// Recorder, if set, is told of every try; see package kb.
	Recorder types.Recorder
	// MaskPath, if set, spells a fetched address for the audit log, without its values.
	MaskPath func(*url.URL, *page.Evidence) string

	shown    *shown.Store
	handles  *paging.Handles
	lastRead *lastread.Store
	cleared  *cleared.Store
	room     *semaphore.Weighted // for large answers, in bytes
}

// OpenParts opens the data directory, and creates it if need be.
func OpenParts(config Config) (*Parts, error) {
	if config.Home == "" {
		return nil, types.Errorf(types.BadRequest, "no data directory was given").Fix("set Config.Home, or use FromEnv")
	}
	if config.Clock == nil {
		config.Clock = clock.System{}
	}
	db, err := store.Open(config.Home)
	if err != nil {
		return nil, err
	}
	p := &Parts{DB: db, Clock: config.Clock, room: semaphore.NewWeighted(roomBytes)}
	if err := p.open(config); err != nil {
		_ = db.Close()
		return nil, err
	}
	return p, nil
}

func (p *Parts) open(config Config) (err error) {
	if p.Sites, err = catalog.Open(p.DB); err != nil {
		return err
	}
	if p.Net, err = net.Open(p.DB, config.net()); err != nil {
		return err
	}
	p.Net.Gate.Waiting = config.Waiting
	if p.Vault, err = vault.Open(p.DB, config.Secrets); err != nil {
		return err
	}
	p.Credentials = credential.NewStore(p.Vault, credential.Sender{Net: p.Net, Clock: p.Clock})
	if p.Approvals, err = approval.Open(p.DB, p.Clock); err != nil {
		return err
	}
	if p.Audit, err = audit.Open(p.DB, p.Clock); err != nil {
		return err
	}
	if p.lastRead, err = lastread.Open(p.DB, p.Clock); err != nil {
		return err
	}
	if p.cleared, err = cleared.Open(p.DB); err != nil {
		return err
	}
	if p.shown, err = shown.Open(p.DB, p.Clock); err != nil {
		return err
	}
	p.handles, err = paging.Open(p.DB, p.Clock)
	return err
}

// Runtime returns what calls actions through these parts, and gives none of them out.
func (p *Parts) Runtime() *Runtime { return &Runtime{p} }

// Close releases the database and any kept connections.
func (p *Parts) Close() error {
	p.Net.Close()
	return p.DB.Close()
}
