package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/install"
)

func uninstallCommand() *cobra.Command {
	var o install.Options
	cmd := changingHost("uninstall", "Remove what install added; logs and checkpoints stay", &o, (*install.Installer).Uninstall)
	// It is accepted so that an install's flags can be given again. Our status line always goes.
	cmd.Flags().BoolVar(&o.Statusline, "statusline", false, "")
	_ = cmd.Flags().MarkHidden("statusline")
	return cmd
}
