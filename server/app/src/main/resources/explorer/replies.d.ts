/** The REST replies that the explorer reads. `/openapi.yaml` describes them in full. */

import type { Diff, Entity, Json, Problem } from "./hatchery.js";

export interface Summary {
  name: string;
  tick: number;
  seq: number;
  entityCount: number;
  running: boolean;
  hz: number;
  position: string[];
  oldestTick: number;
  rules: number;
  lastError?: Problem | null;
  node?: string;
}

export interface Filter {
  query: string;
  where: string;
}

export interface EntityPage {
  entities: Entity[];
  next: number | null;
}

export interface Archetype {
  tags: string[];
  count: number;
}

export interface SystemDefinition {
  script?: string;
  native?: string;
  query?: string;
  on?: string | string[];
  stage?: string;
  enabled?: boolean;
}

export interface System extends SystemDefinition {
  name: string;
  tier: string;
  specialized?: boolean;
  tierReason?: string;
  tierLine?: number;
  meanMillis?: number;
  lastError?: Problem | null;
  warnings?: string[];
}

export interface Run {
  result?: Json;
  logs?: string[];
  errors?: Problem[];
  diff?: Diff;
}

export interface LogLine {
  number: number;
  tick: number;
  system?: string;
  text: string;
}

export interface FieldChange {
  tick: number;
  by: string;
  old?: Json;
  new?: Json;
}
