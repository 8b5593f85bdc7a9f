class Skillshelf < Formula
  desc "See what each Claude Code skill costs and whether it is used"
  homepage "@REPOSITORY@"
  version "@VERSION@"
  license any_of: ["MIT", "Apache-2.0"]

@DOWNLOADS@

  def install
    bin.install "skillshelf"
    man1.install "man/skillshelf.1"
    bash_completion.install "completions/skillshelf.bash" => "skillshelf"
    fish_completion.install "completions/skillshelf.fish"
    zsh_completion.install "completions/_skillshelf"
    doc.install "LICENSES-THIRD-PARTY", "docs"
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/skillshelf --version")
  end
end
