package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/install"
)

func uninstallCommand() *cobra.Command {
	var o install.Options
	cmd := changingHost("uninstall", "Remove what install added; logs and checkpoints stay", &o, (*install.Installer).Uninstall)
	// They are accepted so that an install's flags can be given again. Our status line always goes.
	for _, flag := range []string{"statusline", "beside", "second-opinion"} {
		cmd.Flags().Bool(flag, false, "")
		_ = cmd.Flags().MarkHidden(flag)
	}
	return cmd
}
