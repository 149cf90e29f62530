package home_test

import (
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/prepare"
	"github.com/itda-go/itda/types"
)

func TestAnAgentCannotTakeTheNameOfAVariable(t *testing.T) {
	m, err := home.Open(home.Config{Runtime: runtime.Config{Home: t.TempDir()}, Environ: []string{"ITDA_SECRET__MY_FORGE__WORK__API_KEY=k"}})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	for _, c := range []struct {
		name    string
		origins []string
		want    types.Code
	}{
		{"my-forge", []string{"https://forge.example"}, types.NeedsConfirmation},
		{"my-forge", []string{"http://localhost:3000", "https://forge.example"}, types.NeedsConfirmation},
		{"my-forge", []string{"http://127.0.0.1.example"}, types.NeedsConfirmation},
		{"my-forge", []string{"http://localhost:3000", "http://10.1.2.3", "http://[::1]"}, types.OK},
		{"my", []string{"https://forge.example"}, types.OK},
	} {
		if got := types.CodeOf(m.CheckUnclaimed(c.name, c.origins...)); got != c.want {
			t.Errorf("%s at %s: %s, want %s", c.name, c.origins, got, c.want)
		}
	}
	// The refusal comes before the name is even looked up.
	_, err = prepare.New(m).Do(t.Context(), prepare.Call{Op: prepare.Start, URL: "https://forge.invalid", Name: "my-forge"}, nil)
	if types.CodeOf(err) != types.NeedsConfirmation {
		t.Errorf("itda_prepare: %v", err)
	}
}
