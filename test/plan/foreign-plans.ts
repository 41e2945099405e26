// Plans in the shapes of other tools. The text is our own.

export const SPEC_KIT = {
  "specs/001-fees/tasks.md": `# Tasks: Late fees

## Format: \`[ID] [P?] [Story] Description\`

- **[P]**: can run in parallel

## Phase 1: Setup ✅

- [X] T001 Create \`src/fee.js\`

## Phase 2: User Story 1 - Pay by the day (Priority: P1) 🎯 MVP

**Independent Test**: three days cost 60

### Tests

- [ ] T002 [P] [US1] Test the rate in test/fee.test.js

### Implementation

- [ ] **T002a** [US1] Charge the rate (FR-001 to FR-002)
  - Round down

## Phase 3.1: 上限

- [ ] T003 [US2] 设置上限

## Validation Checklist

- [ ] Every story has a test
`,
  "specs/001-fees/spec.md": `# Feature Specification: Late fees

**Status**: Draft

### User Story 1 - Pay by the day (Priority: P1)

A member pays for each late day.

**Acceptance Scenarios**:

1. **Given** three late days, **Then** the fee is 60

### User Story 2 - Never too much (Priority: P2)

## Requirements

- **FR-001**: A day MUST cost 20
- **FR-002**: Fees MUST be whole cents

| ID | Text |
|---|---|
| FR-003 | Text is saved as UTF-8 |
`,
};

export const KIRO = {
  ".kiro/specs/fees/tasks.md": `# Implementation Plan

- [ ] 1. Charge a
  - Change \`src/a.txt\`
  - _Requirements: 1.1_

- [ ]* 1.1 Write a property test
  - **Validates: Requirements 1.1**

- [ ] 2. Charge b
  - [ ] 2.1 Cap it
    - _Requirements: 1.2-2.1_

- [ ] 3. Charge c
  - _Requirements: 3_

- [ ] 4. Charge d
`,
  ".kiro/specs/fees/requirements.md": `# Requirements Document

## Introduction

Members pay when they are late.

### 1. Background

- Nothing is charged today

### Requirement 1: Rates

**User Story:** As a member, I want to know the fee.

#### Acceptance Criteria

1. WHEN a book is late THEN it SHALL cost 20 a day
1. WHEN it is very late THEN it SHALL cost 500

### Requisito 2

1. WHEN it is lost THEN it SHALL cost 900
2. WHEN it is found THEN that SHALL be refunded

### Requirement 3

3.1 The fee SHALL be shown
3.2 The fee SHALL be mailed
`,
};

export const OPENSPEC = {
  "openspec/changes/add-fees/tasks.md": `## 1. Charge a

- [ ] 1.1 Add the rate
  * [ ] 1.1.1 Round it

## Follow-up

* [ ] Tell the members
`,
  "openspec/changes/add-fees/proposal.md": "## Why\n\nBooks come back late.\n",
  "openspec/changes/add-fees/specs/fees/spec.md": `## ADDED Requirements

### Requirement: Daily fee

A late day SHALL cost 20.

#### Scenario: Three days

- **WHEN** three days late
- **THEN** 60

## REMOVED Requirements

### Requirement: Flat fee

**Reason**: unfair

## RENAMED Requirements

- FROM: \`### Requirement: Fine\`
- TO: \`### Requirement: Penalty\`
`,
};

export function filesOf(texts: Record<string, string>) {
  const below = (folder: string) =>
    Object.keys(texts).filter((path) => path.startsWith(`${folder}/`));
  return {
    read: (path: string) => texts[path],
    list: (folder: string) => [
      ...new Set(below(folder).map((path) => path.slice(folder.length + 1).split("/")[0])),
    ],
  };
}
