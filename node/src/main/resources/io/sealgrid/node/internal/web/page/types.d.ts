// The JSON under /api/, as the records of node.internal.console and node.internal.jobs write it.

type View = import("lit-html").TemplateResult;

/** A page fetches what it shows. It is called again every few seconds. */
type Page = (route: Route) => Promise<View>;

interface Route {
  page: string;
  id: string;
  query: URLSearchParams;
}

interface Session {
  read_only: boolean;
  login_required: boolean;
  logged_in: boolean;
  now_millis: number;
}

interface FrontEnd {
  name: string;
  pid: number;
  journal: boolean;
  history_since: string;
}

interface Sources {
  front_ends: FrontEnd[];
  gaps: string[];
}

interface Problem {
  level: "critical" | "warning" | "note";
  text: string;
  job: string | null;
  node: string | null;
}

interface Overview {
  problems: Problem[];
  hosts: number;
  devices: number;
  serving: number;
  busy: number;
  circuits: { circuit: string; kind: string; hosts: number; devices: number; waiting: number; proving: number }[];
  backlog: { kind: string; waiting: number; proving: number; oldest_seconds: number }[];
  front_ends: FrontEnd[];
}

interface Activity {
  start_seconds: number;
  end_seconds: number;
  sectors: number;
  mean_seconds: number;
  points: { time: number; backlog: number; sectors_per_hour: number }[];
}

interface Device {
  id: string;
  model: string;
  state: string;
  reason: string;
  busy: number;
  running: number;
  depth: number;
  partitions_per_minute: number;
  used_bytes: number;
  memory_bytes: number;
  circuits: string[];
  resident: string[];
  celsius: number | null;
  hot: boolean;
  watts: number | null;
  limit_watts: number | null;
  speed: number | null;
  slow: boolean;
}

interface FarmNode {
  name: string;
  state: string;
  reason: string;
  uptime_seconds: number;
  last_seen: string | null;
  devices: Device[];
}

interface Job {
  id: string;
  kind: string;
  circuit: string | null;
  miner: string | null;
  sector: number | null;
  request: string;
  submitter: string;
  state: string;
  reason: string;
  partitions_done: number;
  partitions: number;
  submitted: string;
  started: string | null;
  ended: string | null;
  gpu_seconds: number;
}

interface JobList extends Sources {
  jobs: Job[];
  more: boolean;
}

interface Attempt {
  partition: number;
  node: string;
  device: string;
  started: string;
  ended: string | null;
  outcome: string;
  reason: string;
  stages: { name: string; lane: string; start_seconds: number; end_seconds: number }[];
}

interface JobDetail extends Job {
  cancel_warning: string;
  attempts: Attempt[];
}

interface UsageRow {
  day: string;
  miner: string | null;
  kind: string;
  proofs: number;
  failed: number;
  gpu_seconds: number;
}

interface Usage extends Sources {
  first_day: string;
  last_day: string;
  usage: UsageRow[];
}

/** One series over time. Times are seconds since 1970. */
interface ChartData {
  name: string;
  times: number[];
  values: number[];
  span: [number, number];
  /** A bar for each day of UTC, and not a line. */
  daily?: boolean;
}
