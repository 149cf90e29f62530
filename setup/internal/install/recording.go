package install

import (
	"bytes"
	"context"
	"path/filepath"

	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// KeepRecording has the calls of a recording stored with c, for a refresh. Its
// pages are not: they hold private text. So that a refresh does not undo what they
// gave, such as a form's token, the sources name the actions that needed them.
func (c *Candidate) KeepRecording(recorded *recording.Result) {
	c.Recordings = map[string][]byte{home.RecordingFile: har.Encode(recorded.Calls)}
	c.Sources.Recording, c.Sources.FromPages = home.RecordingFile, nil
	for _, op := range c.Spec.Operations {
		if op.Format() == spec.FormatHTML {
			c.Sources.FromPages = append(c.Sources.FromPages, op.Name)
		}
	}
	bare, err := recording.Draft(recorded.Calls, recording.Options{Options: c.Sources.Options(c.Spec.Site.Name)})
	if err == nil {
		_, err = bare.Finish()
	}
	if err != nil {
		return // the calls alone draft nothing, so they undo nothing
	}
	for _, op := range bare.Spec.Operations {
		kept := c.Spec.Operation(op.Name)
		if kept == nil || !bytes.Equal(kept.YAML(), op.YAML()) {
			c.Sources.FromPages = append(c.Sources.FromPages, op.Name)
		}
	}
}

// tryRecorded tries the reads of a recording, and leaves out those that the site
// does not answer as it did. It may have been made elsewhere, or signed in, so a
// site that cannot be reached or asks for a sign-in costs it nothing.
func (c *Candidate) tryRecorded(ctx context.Context, h *home.Home, yes bool, p person.Person) error {
	t := c.Trials(h, types.StageSetup, p)
	t.Lenient = true
	if err := t.Run(ctx, yes); err != nil || len(t.Removed) == 0 {
		return err
	}
	if len(c.Spec.Without(t.Failed()...).Operations) == 0 {
		return types.Errorf(types.NothingWorks, "no read of %s worked, so nothing was saved: %s", c.Spec.Site.Name, t.Failure.Message).
			Fix("record the site again: %s", remedy.Record("").With("--install"))
	}
	return c.drop(t.Failed())
}

// RedraftRecording drafts the stored recording of the site called name again,
// less the actions that needed its pages. It returns nil if that leaves none.
func RedraftRecording(h *home.Home, from *Sources, name string) (*recording.Result, error) {
	if from.Recording == "" {
		return nil, nil
	}
	entries, err := har.ReadFile(filepath.Join(h.Sites.Dir(name), filepath.Base(from.Recording)))
	if err != nil {
		return nil, err
	}
	recorded, err := recording.Draft(entries, recording.Options{Options: from.Options(name)})
	if types.CodeOf(err) == types.NoActions {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	recorded.Spec = recorded.Spec.Without(from.FromPages...)
	if len(recorded.Spec.Operations) == 0 {
		return nil, nil
	}
	return recorded, nil
}
