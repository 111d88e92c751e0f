package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"sessionhealth/hooks"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/opinion/consult"
)

// modCommand is what the plugin's mod runs before and after its call to the model.
func modCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "mod", Hidden: true, Args: cobra.NoArgs}
	cmd.AddCommand(&cobra.Command{Use: "begin", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		stop, err := hooks.ReadInput(os.Stdin)
		if err != nil {
			return err
		}
		return modStep(cmd, stop.Host, stop.Cwd, func(ctx context.Context, m *monitor.Monitor) (consult.ModStep, error) {
			return consult.BeginForMod(ctx, m, &stop)
		})
	}}, &cobra.Command{Use: "finish", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		var answer consult.ModAnswer
		if err := json.NewDecoder(os.Stdin).Decode(&answer); err != nil {
			return err
		} else if answer.Pending == nil {
			return errors.New("the input lacks what `mod begin` gave as pending")
		}
		return modStep(cmd, answer.Pending.Job.Host, answer.Pending.Job.Cwd, answer.Finish)
	}})
	return cmd
}

// modStep records a fault for `doctor`, as a hook does. The mod takes an exit status other than 0
// to mean that this binary cannot serve it.
func modStep(cmd *cobra.Command, host, folder string, take func(context.Context, *monitor.Monitor) (consult.ModStep, error)) error {
	m := monitor.New(folder, os.Getenv)
	step, err := take(cmd.Context(), m)
	if err != nil {
		m.Store.Diagnostics().NoteFault(host, "second opinion", err, time.Now())
	}
	return json.NewEncoder(os.Stdout).Encode(step)
}
