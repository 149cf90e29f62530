package kb

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// The artifacts: the files in a site's folder whose hashes are kept.
const (
	specFile  = "spec.yaml"
	checkFile = "check.json"
)

// Learn takes def and the site's files as they now are: its actions, which read
// feeds which, and the hashes of spec.yaml and check.json. Call it after an
// install, a refresh or a check. An action that changed starts a new history.
func (b *Base) Learn(ctx context.Context, def *spec.Spec) error {
	site := def.Site.Name
	artifacts, err := b.hashArtifacts(site)
	if err != nil {
		return err
	}
	actions := hashActions(def)
	if err := b.retire(ctx, site, actions); err != nil {
		return err
	}
	feeds, err := b.Suppliers(ctx, def)
	if err != nil {
		return err
	}
	byInput := map[string]Supplier{}
	for _, f := range feeds {
		byInput[f.To+"."+f.Input] = f
	}
	return b.db.Tx(ctx, func(tx *sql.Tx) error {
		return errors.Join(replaceFacts(tx, site, artifactFact, artifacts),
			replaceFacts(tx, site, actionFact, actions), replaceFacts(tx, site, feedFact, byInput))
	})
}

// retire drops what was seen of actions that have changed or gone: their
// failures are not those of what replaced them. Setup, refresh and check try an
// action before it is learned, so a last try that they passed is the new one's.
func (b *Base) retire(ctx context.Context, site string, actions map[string]string) error {
	b.catchUp()
	known, err := facts[string](ctx, b.db, site, actionFact)
	if err != nil {
		return err
	}
	return b.db.Tx(ctx, func(tx *sql.Tx) error {
		for action, was := range known {
			if actions[action] == was {
				continue
			}
			var kept int64
			err := tx.QueryRow(`SELECT coalesce(max(id), 0) FROM kb_tries WHERE ? AND code = ? AND stage IN (?, ?, ?)
				AND id = (SELECT max(id) FROM kb_tries WHERE site = ? AND action = ? AND counts)`,
				actions[action] != "", types.OK, types.StageSetup, types.StageRefresh, types.StageCheck, site, action).Scan(&kept)
			if err == nil {
				_, err = tx.Exec(`DELETE FROM kb_tries WHERE site = ? AND action = ? AND id != ?`, site, action, kept)
			}
			if err == nil && kept == 0 {
				_, err = tx.Exec(`DELETE FROM kb_facts WHERE site = ? AND kind = ? AND subject = ?`,
					site, shapeFact, action)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// hashActions hashes what each action sends and expects, but not its wording.
func hashActions(def *spec.Spec) map[string]string {
	hashes := map[string]string{}
	for _, op := range def.Operations {
		op.Desc, op.Evidence, op.BaseURL = "", "", def.BaseOf(&op)
		data, _ := json.Marshal(op) // cannot fail
		hashes[op.Name] = hash(data)
	}
	return hashes
}

// hashArtifacts hashes those of site's artifacts that exist.
func (b *Base) hashArtifacts(site string) (map[string]string, error) {
	hashes := map[string]string{}
	for _, name := range []string{specFile, checkFile} {
		data, err := os.ReadFile(filepath.Join(b.db.Home(), "specs", site, name))
		if err == nil {
			hashes[name] = hash(data)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, b.db.Failure(err)
		}
	}
	return hashes, nil
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
