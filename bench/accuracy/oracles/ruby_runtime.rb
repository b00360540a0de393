# Ground truth for Ruby from a run: the methods that each `name` and `x.name` really reached.
#
# Needs Ruby 3.1 to 3.3 with the corpus's test dependencies installed. Run it in a copy of the corpus, whose files it
# rewrites: every call first reports its receiver, which is then asked where its method is defined.
#
#   ruby ruby_runtime.rb OUT.tsv.gz 'lib/**/*.rb' 'test/**/*.rb' -- ruby -Ilib -Itest test/cart_test.rb
#
# `targets` are all the definitions reached under the site's own name. What a macro declares, such as `attr_reader :total`
# or Rails' `has_many :lines`, is defined where the macro names it. A site has no row if it never ran, or if it reached
# nothing but mocks, `method_missing` and the corpus's code under other names. Setters, operators and a
# struct's members have no rows.

# Rewrites a file, and lists its sites.
class Rewriter
  Node = RubyVM::AbstractSyntaxTree::Node
  MACROS = /\A(?:[cm]?attr(?:_reader|_accessor)?|class_attribute|delegate|def_delegators?|scope|belongs_to|has_one|has_many|
            has_and_belongs_to_many|let!?|subject)\z/x
  # These look at the frame or the syntax around them.
  UNTOUCHED = %i[binding block_given? local_variables lambda proc using].freeze

  def initialize(path, sites)
    @path, @sites, @insertions = path, sites, []
    @text = File.binread(path)
    @line_starts = @text.lines.each_with_object([0]) { |line, starts| starts << starts.last + line.size }
  end

  def rewrite
    visit(RubyVM::AbstractSyntaxTree.parse_file(@path))
    text = @text.dup
    # A call ends before the next one at that offset starts.
    @insertions.sort_by { |offset, order, _| [-offset, -order] }.each { |offset, _, code| text.insert(offset, code) }
    RubyVM::InstructionSequence.compile(text.dup.force_encoding("UTF-8"))
    File.binwrite(@path, text)
  rescue SyntaxError
    warn "not traced: #{@path}"
  end

  private

  def start(node) = @line_starts[node.first_lineno - 1] + node.first_column
  def finish(node) = @line_starts[node.last_lineno - 1] + node.last_column

  def visit(node, whole = node)
    return if !node.is_a?(Node) || node.type == :DEFINED

    case node.type
    when :ITER then return node.children.zip([node, nil]).each { |child, outer| visit(child, outer || child) }
    when :VCALL, :FCALL then bare_call(node, whole)
    when :CALL, :QCALL then call(node, whole)
    end
    node.children.each { |child| visit(child) }
  end

  def bare_call(node, whole)
    name, arguments = node.children
    return if UNTOUCHED.include?(name) || !@text.byteslice(start(node), name.size + 2).match?(/\A#{Regexp.escape(name).b}(?!:[^:])/n)

    wrap(whole, site(name, start(node), name.match?(MACROS) ? symbols(arguments) : []))
  end

  def call(node, whole)
    receiver, name = node.children
    gap = @text[finish(receiver)...finish(node)].to_s.match(/\A((?:\s|\#[^\n]*\n|\))*)(&\.|\.)\s*(?=#{Regexp.escape(name).b})/n)
    return unless gap

    id = site(name, finish(receiver) + gap[0].size, [])
    return wrap(whole, id) if receiver.type == :SELF

    @insertions << [finish(receiver) + gap[1].size, 1, "#{gap[2]}__reach(#{id})"] if id
  end

  def wrap(node, id)
    @insertions << [start(node), 2, " begin __reach(#{id}); "] << [finish(node), 0, " end"] if id
  end

  def symbols(arguments)
    literals = arguments&.type == :LIST ? arguments.children.select { |it| it&.type == :LIT } : []
    literals.map { |it| [it.children.first, "#{@path}:#{it.first_lineno}"] }
  end

  def site(name, offset, declared)
    return unless name.match?(/\A[A-Za-z_]\w*[?!]?\z/)

    line = @line_starts.bsearch_index { |it| it > offset }
    column = @text[@line_starts[line - 1]...offset].force_encoding("UTF-8").size + 1
    (@sites << [@path, line, column, name, declared]).size - 1
  end
end

# Records, in the process of the tests, what each site reaches.
module CallRecorder
  METHOD, CLASS = %i[method class].map { |name| Kernel.instance_method(name) }
  MOCKS = %r{/(?:mocha|rspec/mocks|minitest/mock|spy)\b}
  # A site is looked at this often, and then only when its receiver's class is new.
  PATIENCE = 3

  class << self
    def start(folder)
      @root, @sites = Marshal.load(File.binread("#{folder}/sites"))
      @seen, @reached, @declared, @lines = [], {}, {}.compare_by_identity, {}
      # Handlers run last to first, and test runners work in theirs.
      at_exit { File.binwrite("#{folder}/reached-#{Process.pid}", Marshal.dump(@reached)) }
    end

    def reach(id, receiver)
      counts = @seen[id] ||= {}.compare_by_identity
      key = Module === receiver ? receiver : CLASS.bind_call(receiver)
      return if (counts[key] = (counts[key] || 0) + 1) > PATIENCE

      name, declared = @sites[id].last(2)
      declared.each { |symbol, place| declare(receiver, name, symbol, place) } if Module === receiver
      target = target(receiver, name)
      (@reached[id] ||= {})[target] = true if target
    end

    private

    def declare(receiver, macro, name, place)
      owners = []
      owners << receiver unless macro == :scope
      owners << receiver.singleton_class if macro.match?(/\A(?:scope|[cm]attr|class_attribute)/)
      owners.each { |owner| (@declared[owner] ||= {})[name] = place }
    end

    # A place, "" for a library's method, or nil.
    def target(receiver, name)
      method = METHOD.bind_call(receiver, name)
      # A relation passes its model's own methods on.
      return target(receiver.klass, name) if relation?(receiver) && !ActiveRecord::Relation.method_defined?(name)

      path, line = method.source_location
      path &&= File.expand_path(path, @root)
      return if path&.match?(MOCKS) || Struct === receiver && receiver.class.members.include?(name)

      own = path&.start_with?(@root) && File.file?(path) ? path.delete_prefix(@root) : nil
      text = own ? lines(path)[line - 1].to_s : ""
      return "#{own}:#{line}" if text.match?(/\bdef\s+(?:\w+\.)?#{Regexp.escape(name)}(?![\w?!=])/)
      return if text.match?(/\bdef\b/) || own && method.original_name != name

      declaration(receiver, name) || ("" unless own || missing?(method, name))
    rescue NameError
      nil
    end

    def relation?(receiver) = defined?(ActiveRecord::Relation) && ActiveRecord::Relation === receiver
    def missing?(method, name) = !method.owner.method_defined?(name) && !method.owner.private_method_defined?(name)

    def declaration(receiver, name)
      owners = (Module === receiver ? receiver.singleton_class : CLASS.bind_call(receiver)).ancestors
      owners.each { |owner| @declared.dig(owner, name)&.then { |place| return place } }
      nil
    end

    def lines(path) = @lines[path] ||= File.binread(path).lines
  end
end

def rows(sites, folder)
  reached = Dir["#{folder}/reached-*"].flat_map { |path| Marshal.load(File.binread(path)).to_a }.group_by(&:first)
  reached = reached.transform_values { |all| all.flat_map { |_, targets| targets.keys }.uniq.sort - [""] }
  own_names = reached.reject { |_, targets| targets.empty? }.to_h { |id, _| [sites[id][3], true] }
  reached.filter_map do |id, targets|
    scope, kind = targets.empty? ? ["external", ""] : %w[corpus method]
    [*sites[id].first(4), "call", scope, kind, targets.join("|")] if own_names[sites[id][3]]
  end.sort
end

def main(output, *arguments)
  require "tmpdir"
  require "zlib"
  patterns, command = arguments.take_while { |it| it != "--" }, arguments.drop_while { |it| it != "--" }.drop(1)
  sites = []
  Dir[*patterns].each { |path| Rewriter.new(path, sites).rewrite }
  Dir.mktmpdir do |folder|
    File.binwrite("#{folder}/sites", Marshal.dump(["#{Dir.pwd}/", sites]))
    system({"RUBY_RUNTIME_FOLDER" => folder, "RUBYOPT" => "-W0 -r#{File.expand_path(__FILE__)}"}, *command)
    Zlib::GzipWriter.open(output) do |file|
      file.mtime = 0
      [%w[path line column name role scope kind targets], *rows(sites, folder)].each { |row| file.puts(row.join("\t")) }
    end
  end
end

if ENV["RUBY_RUNTIME_FOLDER"]
  class BasicObject
    def __reach(id)
      ::CallRecorder.reach(id, self)
      self
    end
  end
  CallRecorder.start(ENV["RUBY_RUNTIME_FOLDER"])
else
  main(*ARGV)
end
